package moa.scl;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Writes a file so that a failure never leaves half of it. */
public final class Output {
    private Output() {}

    public static void replace(File file, byte[] content) {
        Path draft = draftFor(file);
        try {
            Files.write(draft, content);
            Files.move(draft, file.toPath(), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException error) {
            draft.toFile().delete();
            throw cannotWrite(file, error);
        }
    }

    /** Fails now rather than after the work. */
    public static void checkWritable(File file) {
        if (file.isDirectory()) {
            throw cannotWrite(file, "it is a folder");
        }
        draftFor(file).toFile().delete();
    }

    public static Mistake cannotWrite(File file, Object cause) {
        return new Mistake("Cannot write " + file + " (" + cause + "). Choose another place.");
    }

    private static Path draftFor(File file) {
        try {
            Path folder = file.getAbsoluteFile().toPath().getParent();
            folder.toFile().mkdirs();
            return Files.createFile(folder.resolve("." + UUID.randomUUID() + ".part"));
        } catch (IOException error) {
            throw cannotWrite(file, error);
        }
    }
}
