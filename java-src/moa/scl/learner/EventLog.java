package moa.scl.learner;

import com.google.gson.Gson;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** A learner's latest events, placed by its own count of the rows that it has been given. */
public final class EventLog implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MOST_KEPT = 10_000;

    private final ArrayList<Event> events = new ArrayList<>();
    private long count;
    private long rows;

    public void addRows(long more) {
        rows += more;
    }

    public long rows() {
        return rows;
    }

    /** How many events there have been, those no longer kept included. */
    public long count() {
        return count;
    }

    /** Adds an event at the latest row. */
    public void add(String kind, Integer concept, Integer other) {
        if (events.size() == MOST_KEPT) {
            events.remove(0);
        }
        events.add(new Event(rows - 1, kind, concept, other));
        count++;
    }

    /** The events that came after the first so many. */
    public List<Event> since(long known) {
        int fresh = (int) Math.min(count - known, events.size());
        return fresh == 0 ? List.of() : List.copyOf(events.subList(events.size() - fresh, events.size()));
    }

    /** The same as JSON, with rows counted from {@code origin}. */
    public String toJson(long known, long origin) {
        return new Gson().toJson(since(known).stream().map(event -> event.at(event.row - origin)).toArray());
    }
}
