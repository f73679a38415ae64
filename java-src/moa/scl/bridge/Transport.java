package moa.scl.bridge;

import java.nio.ByteBuffer;
import moa.scl.learner.CannotCopy;

/**
 * The way to one Python learner, wherever it runs.
 *
 * <p>Rows travel in a frame, in the machine's byte order. Its head has the steps and the numbers of rows and
 * of classes as ints, since JPype would take microseconds to pass each. For n rows there follow, as doubles:
 * n times the features, n labels, n concepts, n steps for a block, and room for n votes. A label or
 * concept that the learner may not know is -1. For a numeric target, an unknown label is NaN and a vote is
 * one number.
 */
public interface Transport extends AutoCloseable {
    int HEAD_BYTES = 16;

    /** Steps of {@link #exchange}, which can be added together and are taken in this order. */
    int PREDICT = 1, TRAIN = 2, END_SEGMENT = 4, START_SEGMENT = 8;

    /** For a learner that reads a series: forget the rows before; take these as the latest. */
    int START_SERIES = 16, PASS = 32;

    /** With TRAIN, for a learner that takes weights: they are in the place of the concepts. */
    int WEIGHTED = 64;

    /**
     * The rows are those of several exchanges that predict or train, to be taken in turn. Each has its steps
     * at its first row, and 0 at the others. With PREDICT, there are votes.
     */
    int BLOCK = 128;

    /** With TRAIN: this is added once for each earlier pass over the same rows. */
    int EPOCH = 256;

    /** Names the frame that later exchanges use. */
    void share(ByteBuffer frame);

    /** Takes the frame's steps on its rows, and leaves any votes in it. */
    void exchange();

    /** Tells the learner of new classes or nominal values, with the layout as JSON. */
    void grow(String layout);

    Transport copy() throws CannotCopy;

    /** The learner's {@link Traits}, as JSON. */
    String traits();

    /** The events of the latest training, as JSON, with -1 for its last row; empty if none. */
    String events();

    /** The pickled learner, for {@link Backend#restore}. */
    byte[] export();

    /** The length of the pickled learner, or -1 if it cannot be pickled. */
    long bytes();

    @Override
    void close();
}
