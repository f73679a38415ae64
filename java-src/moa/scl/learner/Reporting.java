package moa.scl.learner;

/** A classifier whose events belong in a run's result. */
public interface Reporting {
    EventLog eventLog();
}
