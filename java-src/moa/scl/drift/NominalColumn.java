package moa.scl.drift;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Watches for new categories, and the share of each of the first that it meets. */
final class NominalColumn extends Column {
    private static final long serialVersionUID = 1L;

    private static final int MOST_SHARES = 32;
    private static final String NEW = "new categories";

    private final Novelty novelty = new Novelty();

    /** The share of a category that has not come yet. */
    private final Track unmet = new Track();

    // Of the categories whose shares are watched.
    private final ArrayList<Track> shares = new ArrayList<>();
    private final String[] names = new String[MOST_SHARES];
    private final int[] codes = new int[MOST_SHARES];
    private final int[] counts = new int[MOST_SHARES];

    private int present;

    /** The commonest of the new categories in this block, if it has most of their rows and a name. */
    private String newest;

    private int lead;

    NominalColumn(String name) {
        super(name);
    }

    void add(int code, List<String> categories) {
        present++;
        if (novelty.add(code)) {
            vote(categories.get(code));
        }
        int at = 0;
        while (at < shares.size() && codes[at] != code) {
            at++;
        }
        if (at == MOST_SHARES) {
            return;
        }
        if (at == shares.size()) {
            shares.add(unmet.copy());
            names[at] = categories.get(code);
            codes[at] = code;
        }
        counts[at]++;
    }

    /** A category that a model has not learned, and takes for a missing value. */
    void addUnknown() {
        present++;
        novelty.addUnknown();
        vote(null);
    }

    /** Boyer and Moore's majority vote. */
    private void vote(String category) {
        newest = lead == 0 ? category : newest;
        lead += Objects.equals(category, newest) ? 1 : -1;
    }

    @Override
    int summarise() {
        int whole = present;
        novelty.close();
        unmet.add(Moments.share(0, whole));
        for (int i = 0; i < shares.size(); i++) {
            shares.get(i).add(Moments.share(counts[i], whole));
        }
        Arrays.fill(counts, 0);
        present = lead = 0;
        return whole;
    }

    @Override
    void compare() {
        report(NEW, newest, find(NEW, novelty.track, Statistic.SHARE, step -> step.after > step.before));
        // A rare newcomer shows only in the longer windows, by when it no longer counts as new.
        reportLargest(NEW);
        reportLargest("share");
    }

    private void reportLargest(String change) {
        Comparison largest = null;
        String category = null;
        for (int i = 0; i < shares.size(); i++) {
            long arrival = novelty.arrival(codes[i]);
            if (change.equals(NEW) && arrival < rows - 2 * Track.rowsOfBlock(Track.SCALES)) {
                continue;
            }
            Comparison step = find(
                    change, shares.get(i), Statistic.SHARE, s -> change.equals(NEW) == arrival >= s.row() - s.rows());
            if (step != null && (largest == null || step.size > largest.size)) {
                largest = step;
                category = names[i];
            }
        }
        report(change, category, largest);
    }
}
