package moa.gui;

import com.github.javacliparser.Option;
import com.github.javacliparser.gui.OptionEditComponent;
import javax.swing.JComboBox;
import moa.scl.Failure;
import moa.scl.bridge.NameOption;

/** A list that can also be typed in. MOA finds an option's editor by this package and name. */
public final class NameOptionEditComponent extends JComboBox<String> implements OptionEditComponent {
    private static final long serialVersionUID = 1L;

    private final NameOption option;

    public NameOptionEditComponent(Option edited) {
        option = (NameOption) edited;
        setEditable(true);
        try {
            for (String name : option.suggestions()) {
                addItem(name);
            }
        } catch (Failure noPython) {
            setToolTipText("No names to offer. " + noPython.getMessage());
        }
        setEditState(option.getValue());
    }

    @Override
    public Option getEditedOption() {
        return option;
    }

    @Override
    public void setEditState(String text) {
        setSelectedItem(text);
    }

    @Override
    public void applyState() {
        String text = getEditor().getItem().toString().trim();
        option.setValue(text.isEmpty() ? null : text);
    }
}
