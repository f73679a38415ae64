package moa.scl.task;

import com.github.javacliparser.FlagOption;
import com.github.javacliparser.IntOption;
import com.github.javacliparser.Option;
import java.io.PrintStream;
import moa.core.Measurement;
import moa.options.ClassOption;
import moa.scl.Failure;
import moa.scl.Heap;
import moa.scl.Mistake;
import moa.tasks.FailedTaskReport;
import moa.tasks.MainTask;
import moa.tasks.TaskThread;
import moa.tasks.meta.MetaMainTask;

/**
 * Runs a task as moa.DoTask does, and takes its flags. Unlike it, this keeps standard output for
 * the result, and exits with 2 after a mistake and 1 after any other failure.
 */
public final class Main {
    private final FlagOption quiet = new FlagOption("suppressStatusOutput", 'S', "Show no progress.");
    private final FlagOption silent = new FlagOption("suppressResultOutput", 'R', "Print no result.");
    private final IntOption pace =
            new IntOption(
                    "statusUpdateFrequency", 'F', "Milliseconds between lines of progress.",
                    1000, 0, Integer.MAX_VALUE);

    private Main() {}

    public static void main(String[] arguments) throws InterruptedException, ClassNotFoundException {
        PrintStream out = System.out;
        System.setOut(System.err);
        exitWhenOutOfMemory();
        Heap.reserve();
        int status = 0;
        try {
            new Main().run(String.join(" ", arguments), out);
        } catch (Failure failure) {
            System.err.println("Error: " + failure.getMessage());
            status = failure instanceof Mistake ? 2 : 1;
        }
        out.flush();
        System.exit(status);
    }

    /** Any thread may meet the error while the task takes what is freed, so all is made ready now. */
    private static void exitWhenOutOfMemory() throws ClassNotFoundException {
        byte[] message = ("\nError: " + Heap.advice(new OutOfMemoryError("Java heap space")) + "\n").getBytes();
        Class.forName("java.lang.Shutdown");
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, error) -> {
                    if (error instanceof OutOfMemoryError) {
                        synchronized (message) {
                            System.err.write(message, 0, message.length);
                            Runtime.getRuntime().halt(2);
                        }
                    }
                    error.printStackTrace();
                });
    }

    private void run(String command, PrintStream out) throws InterruptedException {
        MainTask task = parse(command);
        TaskFiles.check(task);
        TaskThread thread = new TaskThread(task);
        thread.start();
        String shown = "";
        for (long millis = Math.max(1, pace.getValue()); thread.isAlive(); thread.join(millis)) {
            Heap.check();
            if (!quiet.isSet()) {
                double done = thread.getCurrentActivityFracComplete();
                String percent = done > 0 ? String.format(" %.0f%%", 100 * done) : "";
                String line = thread.getCurrentActivityString() + percent;
                System.err.print(line + " ".repeat(Math.max(0, shown.length() - line.length())) + "\r");
                shown = line;
            }
        }
        System.err.print(shown.isEmpty() ? "" : " ".repeat(shown.length()) + "\r");
        Object result = thread.getFinalResult();
        if (result instanceof FailedTaskReport) {
            throw explained(((FailedTaskReport) result).getFailureReason());
        }
        if (result instanceof Measurement[]) {
            StringBuilder text = new StringBuilder();
            Measurement.getMeasurementsDescription((Measurement[]) result, text, 0);
            result = text;
        }
        if (!silent.isSet()) {
            out.println(result);
        }
        if (out.checkError()) {
            throw new Mistake("Cannot write the output. Make room, or send it elsewhere.");
        }
    }

    private MainTask parse(String command) {
        String name = command.trim().split(" ")[0];
        boolean meta = MetaMainTask.class.getResource(name + ".class") != null;
        try {
            Option[] flags = {quiet, silent, pace};
            Class<?> kind = meta ? MetaMainTask.class : MainTask.class;
            MainTask task = (MainTask) ClassOption.cliStringToObject(command, kind, flags);
            task.prepareForUse();
            return task;
        } catch (Exception error) {
            // MOA's outer messages list options; the innermost says what was wrong.
            String options = "";
            Throwable cause = error;
            for (; cause.getCause() != null; cause = cause.getCause()) {
                boolean lists = String.valueOf(cause.getMessage()).contains("Valid options");
                options = lists ? "\n" + cause.getMessage() : options;
            }
            if (String.valueOf(cause.getMessage()).startsWith("Class not found")) {
                options = ". Names have a package and MOA's letter case, as in scl.ER or bayes.NaiveBayes."
                        + " A class of your own must be on CLASSPATH.";
            }
            throw new Mistake("MOA cannot read the task: " + cause.getMessage() + options);
        }
    }

    private static Failure explained(Throwable reason) {
        String advice = Heap.advice(reason);
        if (advice != null) {
            return new Mistake(advice);
        }
        for (Throwable cause = reason; cause != null; cause = cause.getCause()) {
            if (cause instanceof Failure) {
                return (Failure) cause;
            }
        }
        reason.printStackTrace();
        return new Failure("The task failed: " + reason);
    }
}
