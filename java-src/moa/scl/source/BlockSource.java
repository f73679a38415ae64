package moa.scl.source;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.nio.DoubleBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Rows that come from outside the JVM, one {@link Block} at a time. */
public final class BlockSource implements Source {
    public interface Feed {
        /** Adds a concept, a block or a grown header to the source, or returns false if there is no more. */
        boolean fill(BlockSource source);
    }

    private final long length;
    private final Feed feed;
    private final List<Concept> concepts = new ArrayList<>();
    private final ArrayDeque<Row> waiting = new ArrayDeque<>();
    private InstancesHeader header;
    private boolean more = true;

    public BlockSource(InstancesHeader header, long length, Feed feed) {
        this.length = length;
        this.header = header;
        this.feed = feed;
    }

    public void addConcept(String name, Block heldOut) {
        Concept concept = new Concept(name);
        concept.heldOut.addAll(heldOut.rows(header, null));
        concepts.add(concept);
    }

    public void addRows(int segment, int concept, Block block) {
        waiting.addAll(block.rows(header, new Segment(segment, concept)));
    }

    /** Later rows have this header, which adds classes or nominal values to the last. */
    public void grow(InstancesHeader grown) {
        header = grown;
    }

    /** Rows as the values of a block, with the class last: the way back out of the JVM. */
    public static double[] pack(List<Row> rows, InstancesHeader header) {
        double[] features = new double[header.numAttributes() - 1];
        DoubleBuffer block = DoubleBuffer.allocate(rows.size() * (features.length + 3));
        for (Row row : rows) {
            row.copyFeatures(features);
            block.put(features).put(row.label()).put(row.weight()).put(row.concept);
        }
        return block.array();
    }

    @Override
    public InstancesHeader header() {
        return header;
    }

    @Override
    public Row next() {
        while (waiting.isEmpty() && more) {
            more = feed.fill(this);
        }
        return waiting.poll();
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public List<Concept> concepts() {
        return concepts;
    }
}
