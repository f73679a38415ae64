package moa.scl.loop;

import java.io.Serializable;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.function.Consumer;
import moa.scl.Mistake;
import moa.scl.source.Row;

/** The rows that a model has answered under an id, oldest first, until their labels come or they expire. */
public final class WaitingRows implements Serializable {
    private static final long serialVersionUID = 1L;

    /** So many ids that wait no longer are remembered, to say why. */
    private static final int MOST_GONE = 10_000;

    static final class Answered implements Serializable {
        private static final long serialVersionUID = 1L;

        /** It gets its label when that comes. */
        Row row;

        double[] vote;

        /** What the baselines knew. */
        double[] known;

        /** In its series, if the model has a history. */
        long ticket;

        /** The rows that had come with ids before it. */
        long count;

        /** When it was answered, in seconds. */
        double time;

        /** Whether its label has come, or never will. */
        boolean settled;

        /** Whether a learner that reads a series has gone on without its label. */
        boolean overtaken;
    }

    private enum Fate {
        LABELLED,
        CROWDED_OUT,
        EXPIRED
    }

    private final LinkedHashMap<String, Answered> rows = new LinkedHashMap<>();
    private final LinkedHashMap<String, Fate> gone = new LinkedHashMap<>();
    private long most;
    private long mostRowsLater;
    private double mostSeconds;
    private long added;
    private long expired;

    /** Of the last two, one is 0. They take effect with the next row or label. */
    public void limit(long rows, long rowsLater, double seconds) {
        most = rows;
        mostRowsLater = rowsLater > 0 ? rowsLater : Long.MAX_VALUE;
        mostSeconds = seconds > 0 ? seconds : Double.POSITIVE_INFINITY;
    }

    public int size() {
        return rows.size();
    }

    /** All rows that have come with an id. */
    public long added() {
        return added;
    }

    /** Those that were given up, for their age or for lack of room. */
    public long expired() {
        return expired;
    }

    Iterable<Answered> all() {
        return rows.values();
    }

    void checkFree(String id) {
        if (rows.containsKey(id)) {
            throw new Mistake(
                    "The id " + quoted(id) + " is repeated: an earlier row with it still waits for its label."
                            + " Give each row an id of its own.");
        }
    }

    void add(String id, Answered answered, double now) {
        answered.count = added++;
        answered.time = now;
        rows.put(id, answered);
        gone.remove(id);
    }

    Answered get(String id) {
        Answered answered = rows.get(id);
        if (answered == null) {
            throw new Mistake("The id " + quoted(id) + whyAbsent(gone.get(id)));
        }
        return answered;
    }

    private String whyAbsent(Fate fate) {
        if (fate == Fate.LABELLED) {
            return " has had its label already. Give each label once.";
        }
        if (fate == Fate.CROWDED_OUT) {
            return String.format(
                    Locale.ROOT, " has expired, since no more than %,d rows may wait. Raise the model's max_waiting.", most);
        }
        return fate == Fate.EXPIRED
                ? " has expired, since its label came too late. Lengthen the model's expiry."
                : " is unknown: no row was predicted with it, or it was labelled or expired long ago. Give the id that the"
                        + " row was predicted with.";
    }

    void remove(String id) {
        rows.remove(id);
        note(id, Fate.LABELLED);
    }

    /** Gives up the rows that are too old or too many, and hands each over. */
    void expire(double now, Consumer<Answered> givenUp) {
        while (!rows.isEmpty()) {
            String id = rows.keySet().iterator().next();
            Answered oldest = rows.get(id);
            boolean old = added - 1 - oldest.count > mostRowsLater || now - oldest.time > mostSeconds;
            if (!old && rows.size() <= most) {
                return;
            }
            rows.remove(id);
            note(id, old ? Fate.EXPIRED : Fate.CROWDED_OUT);
            expired++;
            givenUp.accept(oldest);
        }
    }

    private void note(String id, Fate fate) {
        gone.put(id, fate);
        if (gone.size() > MOST_GONE) {
            Iterator<String> ids = gone.keySet().iterator();
            ids.next();
            ids.remove();
        }
    }

    private static String quoted(String id) {
        return "'" + (id.length() > 60 ? id.substring(0, 60) + "..." : id) + "'";
    }
}
