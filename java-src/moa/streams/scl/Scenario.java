package moa.streams.scl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Iterator;
import moa.scl.bridge.NameOption;
import moa.scl.bridge.Python;
import moa.scl.learner.Signals;
import moa.scl.source.Block;
import moa.scl.source.BlockSource;
import moa.scl.source.Layout;
import moa.scl.source.ScenarioStream;
import moa.scl.source.Source;

/** A built-in scenario. Python makes its rows, so they are the ones that Python's runs get. */
public final class Scenario extends ScenarioStream {
    private static final long serialVersionUID = 1L;

    public NameOption nameOption =
            new NameOption("name", 'n', "A built-in scenario, such as virtual or real.", "virtual", "scenarios");

    @Override
    public String getPurposeString() {
        return "A built-in scenario of scl_moa. Needs Python.";
    }

    @Override
    public String name(Source opened) {
        return opened.header().getRelationName();
    }

    @Override
    public Signals signals() {
        return Signals.BOUNDARIES;
    }

    @Override
    public Source open() {
        byte[] reply = Python.backend().scenario(nameOption.getValue(), seedOption.getValue());
        int end = 0;
        while (reply[end] != '\n') {
            end++;
        }
        JsonObject about = JsonParser.parseString(new String(reply, 0, end, UTF_8)).getAsJsonObject();
        DoubleBuffer values =
                ByteBuffer.wrap(reply).position(end + 1).order(ByteOrder.nativeOrder()).asDoubleBuffer();
        Iterator<JsonElement> parts = about.getAsJsonArray("parts").iterator();
        return new BlockSource(
                Layout.fromJson(about.get("layout").getAsString()).header(about.get("name").getAsString()),
                about.get("rows").getAsLong(),
                source -> parts.hasNext() && add(parts.next().getAsJsonObject(), values, source));
    }

    private static boolean add(JsonObject part, DoubleBuffer values, BlockSource source) {
        double[] block = new double[part.get("values").getAsInt()];
        values.get(block);
        if (part.has("name")) {
            source.addConcept(part.get("name").getAsString(), new Block(block));
        } else {
            source.addRows(part.get("segment").getAsInt(), part.get("concept").getAsInt(), new Block(block));
        }
        return true;
    }
}
