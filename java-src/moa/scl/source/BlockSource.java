package moa.scl.source;

import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.nio.DoubleBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Rows that come from outside the JVM, one block at a time. A block is a flat array that holds,
 * for each row, its attributes in the header's order, its weight and its concept.
 */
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

    public void addConcept(String name, double[] heldOut) {
        Concept concept = new Concept(name);
        concept.heldOut.addAll(unpack(heldOut, header, null));
        concepts.add(concept);
    }

    public void addRows(int segment, int concept, double[] block) {
        addRows(segment, concept, block, null, null);
    }

    /** The delays and the gaps are each row's, or null. */
    public void addRows(int segment, int concept, double[] block, double[] delays, long[] gaps) {
        List<Row> rows = unpack(block, header, new Segment(segment, concept));
        for (int i = 0; delays != null && i < delays.length; i++) {
            rows.get(i).delay = delays[i];
        }
        for (int i = 0; gaps != null && i < gaps.length; i++) {
            rows.get(i).gap = gaps[i];
        }
        waiting.addAll(rows);
    }

    /** Later rows have this header, which adds classes or nominal values to the last. */
    public void grow(InstancesHeader grown) {
        header = grown;
    }

    public static List<Row> unpack(double[] block, InstancesHeader header, Segment segment) {
        List<Row> rows = new ArrayList<>();
        int width = header.numAttributes();
        for (int at = 0; at < block.length; at += width + 2) {
            Instance instance =
                    new DenseInstance(block[at + width], Arrays.copyOfRange(block, at, at + width));
            instance.setDataset(header);
            rows.add(new Row(instance, (int) block[at + width + 1], segment));
        }
        return rows;
    }

    /** Rows as a block, with the class last: the way back out of the JVM. */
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
