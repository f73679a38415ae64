package moa.scl.bridge;

/** What Java asks of Python, whether that is the process around the JVM or a child of it. */
public interface Backend {
    /** @param layout a {@link moa.scl.source.Layout} as JSON */
    Transport build(String spec, String layout, int seed);

    Transport restore(byte[] pickle);

    /** A built-in scenario: a line of JSON that lists its blocks, then their doubles. */
    byte[] scenario(String name, int seed);

    /** The names of the built-in "learners" or "scenarios", one to a line. */
    String names(String kind);
}
