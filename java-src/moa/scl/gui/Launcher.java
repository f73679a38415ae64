package moa.scl.gui;

import java.util.Properties;
import moa.gui.GUI;
import moa.gui.GUIDefaults;
import moa.scl.Heap;

/** MOA's GUI, with the Continual tab first. */
public final class Launcher {
    private Launcher() {}

    public static void main(String[] arguments) {
        // Here and first: merely initialising OwnPreferences makes Java choose its factory.
        System.setProperty("java.util.prefs.PreferencesFactory", OwnPreferences.class.getName());
        OwnPreferences.load();
        Heap.reserve();
        Properties defaults = GUIDefaults.getProperties();
        String tab = ContinualTab.class.getName();
        defaults.setProperty("Tabs", tab + "," + String.join(",", GUIDefaults.getTabs()));
        if (GUIDefaults.getDefaultTabs().length > 0) {
            defaults.setProperty("DefaultTabs", tab + "," + defaults.getProperty("DefaultTabs"));
        }
        GUI.main(arguments);
    }
}
