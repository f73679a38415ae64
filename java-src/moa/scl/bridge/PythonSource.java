package moa.scl.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import moa.scl.source.Block;
import moa.scl.source.BlockSource;
import moa.scl.source.Concept;
import moa.scl.source.Layout;
import moa.scl.source.Row;
import moa.scl.source.Source;

/**
 * A scenario of Python's, fetched as it is read.
 *
 * <p>A message is a line of JSON, and then the arrays whose lengths that gives, as doubles. The
 * first describes the scenario. Each other is a concept, a block of rows or a grown layout.
 */
public final class PythonSource implements Source {
    /** The fields of the run's settings that follow from the scenario, as JSON. */
    public final String settings;

    private final Backend.Messages messages;
    private final String name;
    private final BlockSource source;

    // Of the latest message.
    private JsonObject head;
    private DoubleBuffer body;

    /** @param scenario the name of a built-in one, or module:function */
    public PythonSource(String scenario, int seed) {
        messages = Python.backend().scenario(scenario, seed);
        fetch();
        name = head.get("name").getAsString();
        settings = head.get("settings").getAsString();
        source = new BlockSource(layout(), head.get("rows").getAsLong(), this::fill);
    }

    private boolean fetch() {
        byte[] message = messages.next();
        if (message.length == 0) {
            return false;
        }
        int end = 0;
        while (message[end] != '\n') {
            end++;
        }
        head = JsonParser.parseString(new String(message, 0, end, UTF_8)).getAsJsonObject();
        body = ByteBuffer.wrap(message).position(end + 1).order(ByteOrder.nativeOrder()).asDoubleBuffer();
        return true;
    }

    private boolean fill(BlockSource filled) {
        if (!fetch()) {
            return false;
        }
        if (head.has("layout")) {
            filled.grow(layout());
        } else if (head.has("name")) {
            filled.addConcept(head.get("name").getAsString(), block());
        } else {
            filled.addRows(head.get("segment").getAsInt(), head.get("concept").getAsInt(), block());
        }
        return true;
    }

    private InstancesHeader layout() {
        return Layout.fromJson(head.get("layout").getAsString()).header(name);
    }

    private Block block() {
        double[] values = array("values");
        double[] delays = array("delays");
        double[] gaps = array("gaps");
        double[] stamps = array("stamps");
        double[] words = array("words");
        return new Block(
                values,
                delays,
                gaps == null ? null : Arrays.stream(gaps).mapToLong(gap -> (long) gap).toArray(),
                stamps,
                words == null ? null : Arrays.stream(words).mapToInt(word -> (int) word).toArray());
    }

    private double[] array(String key) {
        if (!head.has(key)) {
            return null;
        }
        double[] array = new double[head.get(key).getAsInt()];
        body.get(array);
        return array;
    }

    @Override
    public InstancesHeader header() {
        return source.header();
    }

    @Override
    public Row next() {
        return source.next();
    }

    @Override
    public long length() {
        return source.length();
    }

    @Override
    public List<Concept> concepts() {
        return source.concepts();
    }

    @Override
    public void close() {
        messages.close();
    }
}
