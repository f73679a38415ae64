package moa.scl.bridge;

import com.github.javacliparser.StringOption;

/** Text for which the GUI offers the names that Python knows. */
public final class NameOption extends StringOption {
    private static final long serialVersionUID = 1L;

    private final String kind;

    /** @param kind "learners" or "scenarios" */
    public NameOption(String name, char flag, String purpose, String standard, String kind) {
        super(name, flag, purpose, standard);
        this.kind = kind;
    }

    /** The GUI gives null for an empty field. */
    @Override
    public String getValue() {
        return currentVal == null ? "" : currentVal;
    }

    public String[] suggestions() {
        return Python.during(() -> false, () -> Python.backend().names(kind)).split("\n");
    }
}
