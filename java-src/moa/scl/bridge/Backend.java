package moa.scl.bridge;

/** What Java asks of Python, whether that is the process around the JVM or a child of it. */
public interface Backend {
    /** What a {@link PythonSource} reads. */
    interface Messages {
        /** Empty after the last. */
        byte[] next();

        void close();
    }

    /** @param layout a {@link moa.scl.source.Layout} as JSON */
    Transport build(String spec, String layout, int seed);

    Transport restore(byte[] pickle);

    /** @param name that of a built-in scenario, or module:function */
    Messages scenario(String name, int seed);

    /** The names of the built-in "learners" or "scenarios", one to a line. */
    String names(String kind);
}
