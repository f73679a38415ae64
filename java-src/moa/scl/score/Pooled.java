package moa.scl.score;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The scores of all of a run's test-then-train predictions, from its stored counts. */
public final class Pooled {
    private Pooled() {}

    /** @param positive the index of that class, or null */
    public static Map<String, Double> ofClasses(
            List<Map<String, double[][]>> segments, double[][] areas, int classes, Integer positive) {
        Agreement agreement = new Agreement();
        Losses losses = new Losses();
        for (Map<String, double[][]> counts : segments) {
            agreement.absorb(Agreement.of(counts.get("learner")));
            for (double[] row : counts.get("losses")) {
                losses.addStored(row);
            }
        }
        Sheet sheet = new Sheet(true, positive == null ? Sheet.NO_CLASS : positive).of("pooled");
        agreement.write(sheet);
        Rankings.write(sheet, areas);
        losses.write(sheet);
        Map<String, Double> scores = byName(sheet);
        scores.put("pooled_brier", scores.remove("pooled_squared_error") / (classes == 2 ? 2 : 1));
        return scores;
    }

    public static Map<String, Double> ofNumbers(List<Map<String, double[][]>> segments) {
        Errors errors = new Errors();
        segments.forEach(counts -> errors.absorb(Errors.of(counts.get("learner"))));
        Sheet sheet = new Sheet(true, Sheet.NO_CLASS).of("pooled");
        errors.write(sheet);
        return byName(sheet);
    }

    private static Map<String, Double> byName(Sheet sheet) {
        double[] values = sheet.values();
        Map<String, Double> scores = new LinkedHashMap<>();
        sheet.places(null).forEach((name, place) -> scores.put(name, values[place]));
        return scores;
    }
}
