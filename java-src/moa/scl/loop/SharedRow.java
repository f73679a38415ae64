package moa.scl.loop;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import moa.scl.learner.CannotCopy;
import moa.scl.source.Block;

/**
 * Takes single rows to a {@link Deployment} through memory that Python shares. Converting arrays for each
 * call would take longer than many learners do.
 */
public final class SharedRow {
    /** Doubles in the machine's byte order: a {@link Block}'s values, any stamps, and the answer with its notice. */
    public final ByteBuffer bytes;

    private final Deployment deployment;
    private final DoubleBuffer shared;
    private final double[] values, stamps;

    /** It serves until the deployment's header grows. */
    public SharedRow(Deployment deployment, int values, int stamps) {
        this.deployment = deployment;
        this.values = new double[values];
        this.stamps = stamps == 0 ? null : new double[stamps];
        bytes = ByteBuffer.allocateDirect((values + stamps + deployment.width() + 1) * Double.BYTES);
        shared = bytes.order(ByteOrder.nativeOrder()).asDoubleBuffer();
    }

    public void predict(int[] words) throws CannotCopy {
        answer(deployment.predictOne(block(words)));
    }

    public void remember(int[] words, String id, double now) {
        answer(deployment.predictOne(block(words), id, now));
    }

    public void train(int[] words) {
        deployment.trainOne(block(words));
    }

    private Block block(int[] words) {
        shared.clear().get(values);
        if (stamps != null) {
            shared.get(stamps);
        }
        return new Block(values, null, null, stamps, words);
    }

    private void answer(double[] answer) {
        shared.position(shared.capacity() - answer.length).put(answer);
    }
}
