package moa.scl.loop;

import java.io.Serializable;
import moa.scl.learner.Signals;

/** How a run is carried out, and what it is called. */
public final class Settings implements Serializable {
    private static final long serialVersionUID = 1L;

    public String learner;
    public String scenario;
    public long seed;
    public Long learnerSeed;
    public Signals signals = Signals.NONE;

    /** How the held-out rows were chosen from a user's data; null for other scenarios. */
    public String holdout;

    /** What was decided about a user's data. */
    public String[] dataNotes = {};

    public int window = 1000;
    public double fadingFactor = 0.999;
    public long curveEvery = 100;

    /** Rows between extra checkpoints, or 0 for none. */
    public long anytimeEvery;

    /** Held-out rows that a copy learns before its recall is scored, or 0 for no probe. */
    public int probe;

    /** The stream is taken to end after this many rows; 0 sets no limit. */
    public long maxRows;

    public boolean keepPredictions;
}
