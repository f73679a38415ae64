package moa.scl.persistence;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.Map;

/** Java objects as bytes. Reading them here, not from Python, finds MOA's classes and ours. */
public final class Serial {
    private Serial() {}

    public static byte[] toBytes(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    /** @param names from a class's old name, or from "newClass#oldField", to the new name */
    public static Object fromBytes(byte[] bytes, Map<String, String> names) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new Renaming(bytes, names)) {
            return in.readObject();
        }
    }

    /**
     * Renames as it reads. A class's descriptor is its name and then those of its fields, each taken
     * with readUTF. The usual hook, resolveClass, refuses a class of another simple name.
     */
    private static final class Renaming extends ObjectInputStream {
        private final Map<String, String> names;
        private boolean inDescriptor;
        private String described;

        Renaming(byte[] bytes, Map<String, String> names) throws IOException {
            super(new ByteArrayInputStream(bytes));
            this.names = names;
        }

        @Override
        protected ObjectStreamClass readClassDescriptor() throws IOException, ClassNotFoundException {
            inDescriptor = true;
            described = null;
            try {
                return super.readClassDescriptor();
            } finally {
                inDescriptor = false;
            }
        }

        @Override
        public String readUTF() throws IOException {
            String name = super.readUTF();
            if (!inDescriptor) {
                return name;
            }
            if (described != null) {
                return names.getOrDefault(described + "#" + name, name);
            }
            String element = name.replaceAll("^\\[+L|;$", ""); // an array's is [Lname;
            return described = name.replace(element, names.getOrDefault(element, element));
        }
    }
}
