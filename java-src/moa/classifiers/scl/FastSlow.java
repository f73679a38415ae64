package moa.classifiers.scl;

import com.github.javacliparser.FlagOption;
import com.github.javacliparser.FloatOption;
import moa.classifiers.Classifier;
import moa.options.ClassOption;
import moa.scl.pool.Design;
import moa.scl.pool.PoolClassifier;

/** Python's FastSlow is this class. docs/fastslow.md describes it. */
public final class FastSlow extends PoolClassifier {
    private static final long serialVersionUID = 1L;

    public ClassOption fastOption = new ClassOption("fast", 'f', "Follows the present.", Classifier.class, "scl.ARF");

    public ClassOption slowOption =
            new ClassOption(
                    "slow", 's', "Each concept has one. It should not forget.", Classifier.class, "scl.MemoryForest");

    public FloatOption emphasisOption =
            new FloatOption(
                    "emphasis", 'e', "The weight of a row that only the fast learner got right.", 4, 1, 100);

    public FlagOption noTerritoryOption =
            new FlagOption("noTerritory", 'T', "Do not tell new territory from contradiction.");

    public FlagOption noErasOption = new FlagOption("noEras", 'E', "Never correct the slow vote towards an era.");

    public FlagOption noHeadStartOption =
            new FlagOption("noHeadStart", 'H', "Never restart the fast learner from a concept's rows.");

    @Override
    public String getPurposeString() {
        return "A fast learner for the present and a slow one for each concept. It needs no signals.";
    }

    @Override
    protected void complete(Design design) {
        design.fast = learnerOf(fastOption);
        design.slow = learnerOf(slowOption);
        design.emphasis = emphasisOption.getValue();
        design.territory = !noTerritoryOption.isSet();
        design.noEras = noErasOption.isSet();
        design.thrifty = design.slow instanceof MemoryForest && ((MemoryForest) design.slow).thrifty;
        design.headStart = !noHeadStartOption.isSet();
    }
}
