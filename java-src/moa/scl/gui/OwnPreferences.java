package moa.scl.gui;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.prefs.AbstractPreferences;
import java.util.prefs.BackingStoreException;
import java.util.prefs.InvalidPreferencesFormatException;
import java.util.prefs.Preferences;
import java.util.prefs.PreferencesFactory;
import moa.scl.Mistake;
import moa.scl.Output;

/**
 * Preferences apart from those of a stock MOA, on every system. MOA's tabs remember their last
 * task, and a stock MOA that found one of ours there would open with "Class not found".
 */
public final class OwnPreferences implements PreferencesFactory {
    private static final Node ROOT = new Node(null, "");
    private static final File STORE = new File(System.getProperty("user.home"), ".scl-moa/gui.xml");

    /** Reads them, and has them saved at exit. */
    static void load() {
        if (STORE.isFile()) {
            try (InputStream stored = new FileInputStream(STORE)) {
                Preferences.importPreferences(stored);
            } catch (IOException | InvalidPreferencesFormatException error) {
                System.err.println("Warning: ignoring " + STORE + ": " + error);
            }
        }
        Runtime.getRuntime().addShutdownHook(new Thread(OwnPreferences::save));
    }

    private static void save() {
        try {
            ByteArrayOutputStream xml = new ByteArrayOutputStream();
            ROOT.exportSubtree(xml);
            Output.replace(STORE, xml.toByteArray());
        } catch (IOException | BackingStoreException | Mistake error) {
            System.err.println("Warning: the GUI's settings are not saved: " + error.getMessage());
        }
    }

    @Override
    public Preferences userRoot() {
        return ROOT;
    }

    @Override
    public Preferences systemRoot() {
        return ROOT;
    }

    /** Children are kept by the superclass. */
    private static final class Node extends AbstractPreferences {
        private final Map<String, String> values = new HashMap<>();

        Node(Node parent, String name) {
            super(parent, name);
        }

        @Override
        protected void putSpi(String key, String value) {
            values.put(key, value);
        }

        @Override
        protected String getSpi(String key) {
            return values.get(key);
        }

        @Override
        protected void removeSpi(String key) {
            values.remove(key);
        }

        @Override
        protected String[] keysSpi() {
            return values.keySet().toArray(String[]::new);
        }

        @Override
        protected String[] childrenNamesSpi() {
            return new String[0];
        }

        @Override
        protected AbstractPreferences childSpi(String name) {
            return new Node(this, name);
        }

        @Override
        protected void removeNodeSpi() {}

        @Override
        protected void syncSpi() {}

        @Override
        protected void flushSpi() {}
    }
}
