package moa.scl.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.util.List;

/** Python as the calling thread's worker. */
final class WorkerBackend implements Backend {
    @Override
    public Transport build(String spec, String layout, int seed) {
        return new WorkerTransport(Python.worker(), "build", arguments(spec, layout, seed));
    }

    @Override
    public Transport restore(byte[] pickle) {
        return new WorkerTransport(Python.worker(), "restore", pickle);
    }

    @Override
    public Messages scenario(String name, int seed) {
        Worker worker = Python.worker();
        int number = worker.newNumber();
        worker.ask("scenario", number, arguments(name, seed));
        return new Messages() {
            @Override
            public byte[] next() {
                return worker.ask("next", number, new byte[0]);
            }

            @Override
            public void close() {
                if (!worker.hasEnded()) {
                    worker.ask("close", number, new byte[0]);
                }
            }
        };
    }

    @Override
    public String names(String kind) {
        return new String(Python.worker().ask("names", 0, arguments(kind)), UTF_8);
    }

    static byte[] arguments(Object... values) {
        return new Gson().toJson(List.of(values)).getBytes(UTF_8);
    }
}
