package moa.scl.stack;

import com.yahoo.labs.samoa.instances.Instance;
import java.io.Serializable;

/** A row, what was known when it came, and what the experts said then. It is learned in this form. */
final class Query implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The age of a row that has no history. */
    static final long NO_HISTORY = 0;

    /** Its features as they came, without any hashed words. */
    double[] features;

    /** Its features and their history, in the order of {@link Inputs}. */
    float[] inputs;

    /** The codes of its words; null in a stream without text. */
    int[] words;

    /** Only while experts vote on it or learn it. */
    transient Instance instance;

    /** The length of a vote. */
    int outputs;

    /** Its place in its series. */
    long number;

    /** How many rows it comes after the latest labelled one. */
    long age;

    /** Null without history. */
    Recent.Labels recent;

    /** Each expert's votes in turn. A vote is null if it was not given. */
    double[][] votes;

    /** The votes on classes, as the mixers read them. */
    transient double[][] evidence;

    /** What an expert wants to remember of its vote, under the index of that vote. */
    Serializable[] notes;

    /** A class, or a number less the first label. It is set only once it has arrived. */
    double label;

    /** As a multiple of the mean weight. */
    double weight;

    boolean hasHistory() {
        return age != NO_HISTORY;
    }
}
