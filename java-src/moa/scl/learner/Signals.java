package moa.scl.learner;

import java.util.Locale;

/** What a learner is told. Each level includes those before it. */
public enum Signals {
    NONE,
    BOUNDARIES,
    IDS;

    public static Signals named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    public boolean includes(Signals other) {
        return compareTo(other) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
