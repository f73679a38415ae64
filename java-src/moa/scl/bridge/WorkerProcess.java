package moa.scl.bridge;

import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import moa.scl.Failure;
import moa.scl.Mistake;

/** The child process `scl_moa.cli.worker`: its pipes, its start, and the account of its death. */
final class WorkerProcess {
    /** Anything before this was printed by whatever started Python. The number is the protocol. */
    private static final String GREETING = "\0scl-moa worker ";

    private static final char PROTOCOL = '1';
    private static final int LINES_KEPT = 8;
    private static final String FIX =
            " Set the property scl.python, or the variable SCL_MOA_PYTHON, to the Python that has"
                    + " this jar's scl_moa installed.";

    final OutputStream requests;
    final DataInputStream replies;

    private final String python =
            System.getProperty(
                    "scl.python", System.getenv().getOrDefault("SCL_MOA_PYTHON", "python3"));
    private final Process process;
    private final Thread echo = new Thread(this::echoErrors, "scl-moa worker output");
    private final Deque<String> lastLines = new ArrayDeque<>();

    WorkerProcess() {
        ProcessBuilder builder = new ProcessBuilder(python, "-P", "-u", "-m", "scl_moa.cli.worker");
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("PYTHONIOENCODING", "utf-8");
        builder.environment().put("SCL_MOA_PARENT", Long.toString(ProcessHandle.current().pid()));
        try {
            process = builder.start();
        } catch (IOException error) {
            throw new Mistake("Cannot start Python: " + error.getMessage() + "." + FIX);
        }
        requests = process.getOutputStream();
        replies = new DataInputStream(process.getInputStream());
        echo.setDaemon(true);
        echo.start();
    }

    void awaitGreeting() {
        try {
            for (int matched = 0; matched < GREETING.length(); ) {
                int next = replies.readUnsignedByte();
                matched = next == GREETING.charAt(matched) ? matched + 1 : next == 0 ? 1 : 0;
            }
            if (replies.readUnsignedByte() != PROTOCOL) {
                throw new EOFException();
            }
        } catch (IOException error) {
            throw new Mistake(python + " cannot serve as the worker." + FIX + "\n" + exitReport());
        }
    }

    private void echoErrors() {
        try (BufferedReader errors =
                new BufferedReader(
                        new InputStreamReader(process.getErrorStream(), StandardCharsets.UTF_8))) {
            for (String line; (line = errors.readLine()) != null; ) {
                System.err.println(line);
                synchronized (lastLines) {
                    lastLines.add(line);
                    if (lastLines.size() > LINES_KEPT) {
                        lastLines.remove();
                    }
                }
            }
        } catch (IOException closed) {
            // The process is gone, and there is no more to echo.
        }
    }

    /** What to throw when a pipe has broken. */
    Failure death() {
        return new Failure("The Python worker died. " + exitReport());
    }

    private String exitReport() {
        end(2);
        int status = process.isAlive() ? -1 : process.exitValue();
        String killed = status == 137 ? " (killed: by someone, or for lack of memory)" : "";
        synchronized (lastLines) {
            String output = String.join("\n", lastLines);
            return "Its exit status was " + status + killed + "."
                    + (output.isEmpty() ? "" : " Its last output:\n" + output);
        }
    }

    /** Ends the process and its children, after waiting so long for it to end by itself. */
    void end(int seconds) {
        ProcessHandle[] children = process.descendants().toArray(ProcessHandle[]::new);
        try {
            if (!process.waitFor(seconds, TimeUnit.SECONDS)) {
                // Not Process.destroyForcibly, which waits to close pipes that may be in use.
                process.toHandle().destroyForcibly();
                process.waitFor(5, TimeUnit.SECONDS);
            }
            for (ProcessHandle child : children) {
                child.destroyForcibly();
            }
            echo.join(500);
        } catch (InterruptedException error) {
            process.toHandle().destroyForcibly();
            Thread.currentThread().interrupt();
        }
    }
}
