package moa.scl.forest;

import moa.classifiers.core.attributeclassobservers.AttributeClassObserver;
import moa.classifiers.core.attributeclassobservers.GaussianNumericAttributeClassObserver;
import moa.classifiers.core.attributeclassobservers.NominalAttributeClassObserver;

/** Makes the observers of a Hoeffding tree's new leaf. MOA serialises its template anew for each feature. */
public final class Observers {
    private Observers() {}

    /** One that gives the answers of a copy of the unused template. */
    public static AttributeClassObserver like(Object template) {
        if (template.getClass() == NominalAttributeClassObserver.class) {
            return new NominalAttributeClassObserver();
        }
        if (template.getClass() == GaussianNumericAttributeClassObserver.class) {
            return new Gaussians(((GaussianNumericAttributeClassObserver) template).numBinsOption.getValue());
        }
        return (AttributeClassObserver) ((AttributeClassObserver) template).copy();
    }
}
