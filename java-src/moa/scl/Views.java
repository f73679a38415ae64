package moa.scl;

import moa.capabilities.Capability;
import moa.capabilities.ImmutableCapabilities;

/** MOA's GUI opens in its lite view, which hides every class that does not ask to be in it. */
public final class Views {
    private Views() {}

    public static ImmutableCapabilities all() {
        return new ImmutableCapabilities(Capability.VIEW_STANDARD, Capability.VIEW_LITE);
    }
}
