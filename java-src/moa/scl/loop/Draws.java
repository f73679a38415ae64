package moa.scl.loop;

import java.io.Serializable;
import java.util.Random;
import java.util.SplittableRandom;
import moa.core.MiscUtils;
import moa.scl.source.Row;

/**
 * Each row's fate, which follows from the scenario's seed and the row's position alone. So all
 * learners get the same labels and folds, and a smaller share of labels lies within a larger one.
 */
final class Draws implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Settings settings;
    private final Random delays;
    private final Random labels;
    private final Random folds;

    /** Each run of as many rows as there are folds deals one to each, so a periodic stream cannot alias. */
    private final int[] dealt;

    Draws(Settings settings) {
        this.settings = settings;
        // Neighbouring seeds would start java.util.Random on nearly the same numbers.
        SplittableRandom seeds = new SplittableRandom(~settings.seed);
        delays = new Random(seeds.nextLong());
        labels = new Random(seeds.nextLong());
        long shared = seeds.nextLong();
        folds = new Random(isBootstrap() ? new SplittableRandom(shared + settings.fold).nextLong() : shared);
        dealt = new int[settings.folds];
    }

    private boolean isBootstrap() {
        return "bootstrap".equals(settings.validation);
    }

    /** NaN if the label never arrives. Each of these three is called once for each row. */
    double delay(Row row) {
        int span = settings.longestDelay - settings.delay;
        return row.delay + settings.delay + (span > 0 ? delays.nextInt(span + 1) : 0);
    }

    boolean isLabelled() {
        return settings.labelled >= 1 || labels.nextDouble() < settings.labelled;
    }

    /** How often this fold's learner trains on the row. */
    int times(Row row) {
        if (settings.folds == 0) {
            return 1;
        }
        if (isBootstrap()) {
            return MiscUtils.poisson(1, folds);
        }
        int place = (int) (row.position % dealt.length);
        for (int i = 0; place == 0 && i < dealt.length; i++) {
            int other = folds.nextInt(i + 1);
            dealt[i] = dealt[other];
            dealt[other] = i;
        }
        return dealt[place] == settings.fold == settings.validation.equals("split") ? 1 : 0;
    }
}
