package moa.scl.drift;

/** Watches for new words. A row without words counts as missing. */
final class TextColumn extends Column {
    private static final long serialVersionUID = 1L;

    private final Novelty novelty = new Novelty();
    private int present;

    TextColumn(String name) {
        super(name);
    }

    void add(int[] words) {
        present += words.length > 0 ? 1 : 0;
        for (int word : words) {
            novelty.add(word);
        }
    }

    @Override
    int summarise() {
        int whole = present;
        novelty.close();
        present = 0;
        return whole;
    }

    @Override
    void compare() {
        report("new words", null, find("new words", novelty.track, Statistic.SHARE, step -> step.after > step.before));
    }
}
