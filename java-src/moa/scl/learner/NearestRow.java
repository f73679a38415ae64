package moa.scl.learner;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.ArrayList;
import java.util.List;
import moa.scl.source.Layout;
import moa.scl.source.Row;
import moa.scl.space.Metric;
import moa.scl.space.Points;

/** 1-NN, the probe's floor. It standardises wherever neural learners do; a tie goes to the first row. */
public final class NearestRow implements LoopLearner {
    private final InstancesHeader header;
    private final boolean standardised;
    private final Metric metric;
    private final List<Row> known = new ArrayList<>();

    public NearestRow(InstancesHeader header) {
        this.header = header;
        standardised = !(header instanceof Layout.Header) || ((Layout.Header) header).preprocess;
        metric = new Metric(header);
    }

    @Override
    public int batchSize() {
        return Integer.MAX_VALUE;
    }

    @Override
    public int checkpointBatchSize() {
        return 256;
    }

    @Override
    public double[][] predict(List<Row> rows) {
        Points points = new Points(metric.features(), known.size());
        known.forEach(row -> points.add(row.features(), (int) row.label()));
        double[][] votes = new double[rows.size()][Layout.outputs(header)];
        for (int i = 0; i < votes.length && points.size() > 0; i++) {
            double[] distances = metric.distances(rows.get(i).features(), points);
            int nearest = 0;
            for (int j = 1; j < distances.length; j++) {
                nearest = distances[j] < distances[nearest] ? j : nearest;
            }
            if (Layout.isNumeric(header)) {
                votes[i][0] = known.get(nearest).label();
            } else {
                votes[i][points.label(nearest)] = 1;
            }
        }
        return votes;
    }

    @Override
    public void train(List<Row> rows) {
        known.addAll(rows);
        if (standardised) {
            rows.forEach(row -> metric.learn(row.features()));
        }
    }

    @Override
    public void grow(InstancesHeader grown) {
        throw new UnsupportedOperationException("It lives for one probe.");
    }

    @Override
    public LoopLearner copy() {
        NearestRow copy = new NearestRow(header);
        copy.train(known);
        return copy;
    }

    @Override
    public boolean predictsPurely() {
        return true;
    }

    @Override
    public List<String> cautions() {
        return List.of();
    }

    @Override
    public Long bytes() {
        return null;
    }
}
