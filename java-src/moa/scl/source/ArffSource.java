package moa.scl.source;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import moa.scl.Mistake;

/**
 * An ARFF file whose rows name their concept. A first pass draws each concept's held-out rows, and
 * a second streams the others, so only the held-out ones are ever in memory.
 */
public final class ArffSource implements Source {
    private static final int MOST_CONCEPTS = 1000;
    private static final int MOST_SEGMENTS = 2000;

    /** Segments that are shorter than this on average mean that the concept flips. */
    private static final int SHORTEST_MEAN_SEGMENT = 10;

    /** A uniform sample of one concept's rows, each with its position in the file. */
    private static final class Sample {
        final int concept;
        final List<Map.Entry<Long, Row>> rows = new ArrayList<>();
        long seen;

        Sample(int concept) {
            this.concept = concept;
        }
    }

    private final Map<String, Sample> samples = new LinkedHashMap<>();
    private final List<Concept> concepts = new ArrayList<>();
    private final Set<Long> heldOutPositions = new HashSet<>();
    private final ArffRows file;
    private long length;
    private long position;
    private Segment segment = new Segment(-1, Row.UNKNOWN_CONCEPT);
    private boolean ended;

    public ArffSource(
            File path, String concept, String target, String delay, boolean regression, double share, int most, int seed) {
        Random random = new Random(seed);
        try (ArffRows rows = new ArffRows(path, concept, target, delay, regression)) {
            survey(rows, concept, most, random);
        }
        if (length == 0) {
            throw new Mistake(path + " has no rows. Check that it is whole.");
        }
        samples.forEach(
                (name, sample) -> {
                    Concept made = new Concept(name);
                    Collections.shuffle(sample.rows, random);
                    int count = (int) Math.min(sample.rows.size(), sample.seen * share + 1e-9);
                    for (Map.Entry<Long, Row> entry : sample.rows.subList(0, count)) {
                        heldOutPositions.add(entry.getKey());
                        made.heldOut.add(entry.getValue());
                    }
                    concepts.add(made);
                });
        length -= heldOutPositions.size();
        file = new ArffRows(path, concept, target, delay, regression);
    }

    private void survey(ArffRows rows, String attribute, int most, Random random) {
        int segments = 0;
        for (Sample last = null; rows.advance(); length++) {
            Sample sample = samples.computeIfAbsent(rows.concept(), name -> new Sample(samples.size()));
            segments += sample == last ? 0 : 1;
            last = sample;
            if (samples.size() > MOST_CONCEPTS || segments > MOST_SEGMENTS) {
                throw flips(attribute, segments);
            }
            long slot = sample.seen < most ? sample.seen : (long) (random.nextDouble() * (sample.seen + 1));
            if (slot < most) {
                Map.Entry<Long, Row> entry =
                        Map.entry(length, new Row(rows.instance(), sample.concept, null));
                if (slot == sample.rows.size()) {
                    sample.rows.add(entry);
                } else {
                    sample.rows.set((int) slot, entry);
                }
            }
            sample.seen++;
        }
        if (segments > 10 && length < (long) segments * SHORTEST_MEAN_SEGMENT) {
            throw flips(attribute, segments);
        }
    }

    private Mistake flips(String attribute, int segments) {
        return new Mistake(
                String.format(
                        "The attribute %s has %d values in %d stretches within the first %d rows. A"
                                + " concept must last: there can be %d of them, in %d stretches of %d"
                                + " or more rows on average. Sort the file by it, or name another"
                                + " with -k.",
                        attribute, samples.size(), segments, length,
                        MOST_CONCEPTS, MOST_SEGMENTS, SHORTEST_MEAN_SEGMENT));
    }

    @Override
    public InstancesHeader header() {
        return file.header;
    }

    @Override
    public Row next() {
        for (long gap = 0; !ended && file.advance(); gap++) {
            Sample sample = samples.get(file.concept());
            if (sample == null) {
                throw new Mistake("The ARFF file changed while it was read. Run the task again.");
            }
            if (sample.concept != segment.concept) {
                segment = new Segment(segment.index + 1, sample.concept);
            }
            if (!heldOutPositions.contains(position++)) {
                Row row = new Row(file.instance(), sample.concept, segment);
                row.delay = file.delay();
                row.gap = gap;
                return row;
            }
        }
        close();
        return null;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public List<Concept> concepts() {
        return concepts;
    }

    @Override
    public void close() {
        ended = true;
        file.close();
    }
}
