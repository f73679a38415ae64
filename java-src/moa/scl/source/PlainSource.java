package moa.scl.source;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.List;
import moa.streams.ExampleStream;

/** Any other stream of MOA's: one concept, with no held-out rows. */
public final class PlainSource implements Source {
    private final ExampleStream<?> stream;
    private final InstancesHeader header;
    private final long length;
    private final Segment segment = new Segment(0, 0);
    private final List<Concept> concepts = List.of(new Concept("whole stream"));

    public PlainSource(ExampleStream<?> stream) {
        this.stream = stream;
        header = stream.getHeader();
        length = stream.estimatedRemainingInstances();
    }

    @Override
    public InstancesHeader header() {
        return header;
    }

    @Override
    public Row next() {
        if (!stream.hasMoreInstances()) {
            return null;
        }
        return new Row(((Instance) stream.nextInstance().getData()).copy(), 0, segment);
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
