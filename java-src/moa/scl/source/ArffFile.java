package moa.scl.source;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StreamTokenizer;
import java.io.UncheckedIOException;
import java.nio.DoubleBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import moa.scl.Mistake;
import org.apache.commons.io.input.BOMInputStream;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.converters.ArffLoader.ArffReader;

/**
 * One pass over an ARFF file. The reader is Weka's, from MOA's jar: MOA's own fills a short row
 * with zeros and accepts undeclared values.
 */
public final class ArffFile implements AutoCloseable {
    /** Weka's reader drops one surplus value, which would shift every column of a file. */
    private static final class StrictReader extends ArffReader {
        StrictReader(Reader text) throws IOException {
            super(text, 0, false);
            for (int i = 0; i < m_Data.numAttributes(); i++) {
                if (m_Data.attribute(i).isDate()) {
                    m_Data.replaceAttributeAt(new UtcDates(m_Data.attribute(i)), i);
                }
            }
        }

        @Override
        protected double getInstanceWeight() throws IOException {
            int next = m_Tokenizer.nextToken();
            if (next != StreamTokenizer.TT_EOL && next != StreamTokenizer.TT_EOF && next != '{') {
                errorMessage("more values than attributes");
            }
            m_Tokenizer.pushBack();
            return super.getInstanceWeight();
        }
    }

    /** Rows in the form in which they cross to Python. */
    public static final class Block {
        /** For each row, its attributes and its weight. A date is in milliseconds. */
        public double[] values;

        /** The cells of each string attribute, by its position. */
        public final Map<Integer, String[]> texts = new TreeMap<>();
    }

    private final File file;
    private final InputStream bytes;
    private final ArffReader reader;
    private final Instances structure;
    private final List<Attribute> strings;
    private long rows;

    @SuppressWarnings("deprecation") // The commons-io of older MOAs has only this constructor.
    public ArffFile(File file, String encoding) {
        this.file = file;
        try {
            bytes = new FileInputStream(file);
        } catch (IOException error) {
            throw new Mistake("Cannot read " + error.getMessage() + ". Check the path.");
        }
        try {
            InputStream content = file.getName().endsWith(".gz") ? new GZIPInputStream(bytes) : bytes;
            Reader text =
                    new InputStreamReader(new BOMInputStream(content), Charset.forName(encoding).newDecoder());
            reader = new StrictReader(new BufferedReader(text));
        } catch (IOException | RuntimeException error) {
            close();
            throw unreadable(error);
        }
        structure = reader.getStructure();
        strings = attributes().stream().filter(Attribute::isString).collect(Collectors.toList());
    }

    public List<Attribute> attributes() {
        return Collections.list(structure.enumerateAttributes());
    }

    public static List<String> values(Attribute nominal) {
        return nominal.numValues() == 0
                ? List.of()
                : Collections.list(nominal.enumerateValues()).stream()
                        .map(Object::toString)
                        .collect(Collectors.toList());
    }

    /** The rows read so far. */
    long rows() {
        return rows;
    }

    /** The next row, or null at the end. */
    Instance next() {
        try {
            Instance row = reader.readInstance(structure);
            if (row != null) {
                row.setDataset(structure);
                rows++;
            }
            return row;
        } catch (IOException | RuntimeException error) {
            throw unreadable(error);
        }
    }

    /** The next rows: so many, or as many as are left. */
    public Block block(int most) {
        Block block = new Block();
        DoubleBuffer values = DoubleBuffer.allocate(most * (structure.numAttributes() + 1));
        strings.forEach(attribute -> block.texts.put(attribute.index(), new String[most]));
        int count = 0;
        for (Instance row; count < most && (row = next()) != null; count++) {
            values.put(row.toDoubleArray()).put(row.weight());
            for (Attribute string : strings) {
                boolean absent = row.isMissing(string) || string.numValues() == 0; // in a sparse row
                block.texts.get(string.index())[count] = absent ? "" : row.stringValue(string);
            }
        }
        int length = count;
        block.texts.replaceAll((position, texts) -> Arrays.copyOf(texts, length));
        block.values = Arrays.copyOf(values.array(), values.position());
        return block;
    }

    private Mistake unreadable(Exception cause) {
        if (cause instanceof CharacterCodingException) {
            return new Mistake(file + " is not text in the expected encoding. Save it as UTF-8.");
        }
        return new Mistake(
                "Cannot read " + file + " after " + rows + " good rows: " + cause.getMessage() + "."
                        + " It must be valid ARFF, saved as UTF-8.");
    }

    @Override
    public void close() {
        try {
            bytes.close();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
