package moa.scl.score;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The scored rows in blocks of equal length, which are the samples of a paired test. Whenever there
 * are 32, neighbours are joined.
 */
final class Blocks implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MOST = 32;

    /** Whose each of a block's sums are: "learner", or a baseline's name. */
    private final String[] owners;

    private final ArrayList<Sums[]> closed = new ArrayList<>();
    private Sums[] open;
    private long length = 10;
    private long rows;

    /** Those of the closed blocks, since MOA asks for them often. */
    private transient List<double[]> scores;

    Blocks(String[] owners, Sums[] first) {
        this.owners = owners;
        open = first;
    }

    Sums[] open() {
        return open;
    }

    /** Counts a row of the open block, and says whether that fills it. */
    boolean fills() {
        return ++rows == length;
    }

    void close(Sums[] next) {
        closed.add(open);
        open = next;
        rows = 0;
        if (closed.size() == MOST) {
            for (int i = 0; i < MOST / 2; i++) {
                Sums[] second = closed.remove(i + 1);
                for (int part = 0; part < second.length; part++) {
                    closed.get(i)[part].absorb(second[part]);
                }
            }
            length *= 2;
            scores = null;
        }
    }

    /** @param latest the open block's sums, with all of its rows */
    Map<String, double[]> columns(Sums[] latest, Supplier<Sheet> blank, Integer positive) {
        scores = scores == null ? new ArrayList<>() : scores;
        while (scores.size() < closed.size()) {
            scores.add(written(closed.get(scores.size()), blank.get()).values());
        }
        Sheet last = written(latest, blank.get());
        List<double[]> lines = new ArrayList<>(scores);
        if (rows > 0) {
            lines.add(last.values());
        }
        double[] sizes = new double[lines.size()];
        for (int i = 0; i < sizes.length; i++) {
            sizes[i] = i < closed.size() ? length : rows;
        }
        Map<String, double[]> columns = new LinkedHashMap<>(Map.of("rows", sizes));
        columns.putAll(last.columns(lines, positive));
        return columns;
    }

    private Sheet written(Sums[] block, Sheet sheet) {
        for (int part = 0; part < block.length; part++) {
            block[part].write(owners[part].equals("learner") ? sheet.of(owners[part]) : sheet.ofBaseline(owners[part]));
        }
        return sheet;
    }
}
