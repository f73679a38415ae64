package moa.scl.task;

import com.github.javacliparser.FileOption;
import com.github.javacliparser.ListOption;
import com.github.javacliparser.Option;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import moa.options.AbstractClassOption;
import moa.options.OptionHandler;
import moa.scl.Mistake;
import moa.scl.Output;
import moa.tasks.MainTask;

/** Refuses, before a task runs, an output that would cost the user a file. */
public final class TaskFiles {
    private static final String SERIALISED = "\\xac\\xed";

    private TaskFiles() {}

    /** No output may be an input or another output, and -O replaces only what MOA has saved. */
    public static void check(MainTask task) {
        List<FileOption> files = new ArrayList<>();
        collect(task.getOptions().getOptionArray(), files);
        for (FileOption output : files) {
            for (FileOption other : files) {
                if (output.isOutputFile() && other != output && same(output.getFile(), other.getFile())) {
                    String role = other.isOutputFile() ? "the file of -" + other.getCLIChar() + " too" : "an input";
                    throw wouldBeLost(output, role);
                }
            }
        }
        check(task.outputFileOption, "no result or model that MOA saved", SERIALISED, true);
    }

    /** The file must be writable. If it holds anything, that must begin as the pattern says. */
    public static void check(FileOption option, String otherwise, String start) {
        check(option, otherwise, start, false);
    }

    private static void check(FileOption option, String otherwise, String start, boolean zipped) {
        File file = option.getFile();
        if (file == null) {
            return;
        }
        Output.checkWritable(file);
        if (file.length() == 0) {
            return;
        }
        try (InputStream stored = new FileInputStream(file);
                InputStream content = zipped ? new GZIPInputStream(stored) : stored) {
            String head = new String(content.readNBytes(100), StandardCharsets.ISO_8859_1);
            if (!Pattern.compile(start).matcher(head).lookingAt()) {
                throw wouldBeLost(option, otherwise);
            }
        } catch (ZipException notZipped) {
            throw wouldBeLost(option, otherwise);
        } catch (IOException error) {
            throw Output.cannotWrite(file, error);
        }
    }

    private static void collect(Option[] options, List<FileOption> files) {
        for (Option option : options) {
            if (option instanceof FileOption && ((FileOption) option).getFile() != null) {
                files.add((FileOption) option);
            } else if (option instanceof ListOption) {
                collect(((ListOption) option).getList(), files);
            } else if (option instanceof AbstractClassOption) {
                Object part = ((AbstractClassOption) option).getPreMaterializedObject();
                if (part instanceof OptionHandler) {
                    collect(((OptionHandler) part).getOptions().getOptionArray(), files);
                }
            }
        }
    }

    private static boolean same(File a, File b) {
        try {
            return a.exists() && b.exists()
                    ? a.isFile() && Files.isSameFile(a.toPath(), b.toPath())
                    : a.getCanonicalFile().equals(b.getCanonicalFile());
        } catch (IOException error) {
            throw Output.cannotWrite(a, error);
        }
    }

    private static Mistake wouldBeLost(FileOption option, String what) {
        return new Mistake(
                option.getFile() + " is " + what + ", and would be lost. Give -" + option.getCLIChar() + " another file.");
    }
}
