package moa.scl.task;

import java.util.function.ToDoubleFunction;
import moa.scl.score.Agreement;
import moa.scl.score.Errors;

/** A score of a stored tally. */
public enum ScoreMetric {
    KAPPA("kappa", "K_avg", tally -> Agreement.of(tally).kappa()),
    ACCURACY("accuracy", "accuracy_avg", tally -> Agreement.of(tally).accuracy()),
    RMSE("RMSE", "RMSE_avg", tally -> Errors.of(tally).rmse()),
    MAE("MAE", "MAE_avg", tally -> Errors.of(tally).mae()),
    R2("R2", "R2_avg", tally -> Errors.of(tally).r2());

    public final String name;

    /** That of its mean over checkpoints and seen concepts. */
    public final String averageName;

    private final ToDoubleFunction<double[][]> score;

    ScoreMetric(String name, String averageName, ToDoubleFunction<double[][]> score) {
        this.name = name;
        this.averageName = averageName;
        this.score = score;
    }

    /** NaN for a tally that is null. */
    double of(double[][] tally) {
        return score.applyAsDouble(tally);
    }

    /** Whether less is better. */
    public boolean isError() {
        return this == RMSE || this == MAE;
    }

    /** Positive if the later score is the better. */
    double gain(double earlier, double later) {
        return isError() ? earlier - later : later - earlier;
    }
}
