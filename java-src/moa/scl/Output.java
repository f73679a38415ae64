package moa.scl;

import java.io.File;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;

/** Writes a file so that a failure never leaves half of it. */
public final class Output {
    private Output() {}

    public static void replace(File file, byte[] content) {
        Path draft = draftFor(file);
        try {
            Files.write(draft, content);
            Files.move(draft, file.toPath(), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException error) {
            draft.toFile().delete();
            throw cannotWrite(file, error);
        }
    }

    /** The JSON object with a last key: the SHA-256 of all before it, as scl_moa.persistence.formats has it. */
    public static byte[] withChecksum(String json) {
        String body = json.substring(0, json.length() - 1);
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(body.getBytes(StandardCharsets.UTF_8));
            String key = String.format(",\n\"checksum\":\"%064x\"}", new BigInteger(1, digest));
            return (body + key).getBytes(StandardCharsets.UTF_8);
        } catch (NoSuchAlgorithmException inEveryJava) {
            throw new IllegalStateException(inEveryJava);
        }
    }

    /** Fails now rather than after the work. */
    public static void checkWritable(File file) {
        if (file.isDirectory()) {
            throw cannotWrite(file, "it is a folder");
        }
        draftFor(file).toFile().delete();
    }

    public static Mistake cannotWrite(File file, IOException error) {
        if (!(error instanceof FileSystemException)) {
            return cannotWrite(file, error.getMessage());
        }
        // Its message would name the draft.
        String reason = ((FileSystemException) error).getReason();
        String usual = error instanceof AccessDeniedException ? "Permission denied" : "its folder cannot be made";
        return cannotWrite(file, reason == null ? usual : reason);
    }

    private static Mistake cannotWrite(File file, String cause) {
        return new Mistake("Cannot write " + file + " (" + cause + "). Choose another place.");
    }

    private static Path draftFor(File file) {
        try {
            Path folder = file.getAbsoluteFile().toPath().getParent();
            folder.toFile().mkdirs();
            return Files.createFile(folder.resolve("." + UUID.randomUUID() + ".part"));
        } catch (IOException error) {
            throw cannotWrite(file, error);
        }
    }
}
