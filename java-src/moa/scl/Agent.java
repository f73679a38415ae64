package moa.scl;

import java.lang.instrument.Instrumentation;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sizeof.agent.SizeOfAgent;

/** MOA's sizeof agent, let into the JDK's classes, whose fields it must read to measure a model. */
public final class Agent {
    private Agent() {}

    public static void premain(String options, Instrumentation instrumentation) {
        Set<Module> reader = Set.of(SizeOfAgent.class.getModule());
        for (Module module : ModuleLayer.boot().modules()) {
            Map<String, Set<Module>> opens =
                    module.getPackages().stream().collect(Collectors.toMap(p -> p, p -> reader));
            instrumentation.redefineModule(module, Set.of(), Map.of(), opens, Set.of(), Map.of());
        }
        SizeOfAgent.premain(options, instrumentation);
    }
}
