package moa.scl.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import moa.cluster.Cluster;
import moa.cluster.Clustering;
import moa.clusterers.AbstractClusterer;
import moa.clusterers.denstream.WithDBSCAN;
import moa.clusterers.macro.NonConvexCluster;
import moa.clusterers.streamkm.StreamKM;
import moa.scl.space.Partition;
import moa.scl.space.Partition.Part;

/** The offline step: from a clusterer's summary of the stream to its clusters. */
final class Offline {
    private static final int FRESH_STARTS = 2;

    private Offline() {}

    /**
     * MOA's own, if the clusterer has one. For the others MOA's evaluation starts k-means from the true
     * classes, so here it starts from the clusters so far, and from k-means++.
     */
    static List<Part> clusters(AbstractClusterer clusterer, int k, Partition before, Random random) {
        if (clusterer instanceof StreamKM) {
            StreamKM streamKM = (StreamKM) clusterer;
            return kMeans(Buckets.points(streamKM), streamKM.numClustersOption.getValue(), before, random);
        }
        boolean micro = clusterer.implementsMicroClusterer() && clusterer.evaluateMicroClusteringOption.isSet();
        List<Part> parts = new ArrayList<>();
        if (!micro && Density.suits(clusterer)) {
            Density.groups((WithDBSCAN) clusterer).forEach(group -> addJoined(group, false, parts));
            return parts;
        }
        Clustering own = micro ? clusterer.getMicroClusteringResult() : clusterer.getClusteringResult();
        if (own == null) {
            Clustering summary = clusterer.getMicroClusteringResult();
            return summary == null ? List.of() : kMeans(Summary.of(summary.getClustering()), k, before, random);
        }
        for (Cluster cluster : own.getClustering()) {
            boolean convex = !(cluster instanceof NonConvexCluster);
            addJoined(convex ? List.of(cluster) : ((NonConvexCluster) cluster).getMicroClusters(), convex, parts);
        }
        return parts;
    }

    private static void addJoined(List<? extends Cluster> clusters, boolean convex, List<Part> parts) {
        List<Summary> members = Summary.of(clusters);
        if (!members.isEmpty()) {
            parts.add(Summary.joined(members, convex));
        }
    }

    private static List<Part> kMeans(List<Summary> summaries, int k, Partition before, Random random) {
        if (summaries.size() < k) {
            return List.of();
        }
        KMeans kMeans = new KMeans(summaries);
        List<double[]> earlier = new ArrayList<>();
        for (Part part : before.parts) {
            earlier.add(part.centre.clone());
        }
        KMeans.Fit best = earlier.isEmpty() ? null : kMeans.from(earlier);
        for (int start = 0; start < FRESH_STARTS; start++) {
            KMeans.Fit fit = kMeans.seeded(k, random);
            best = best == null || fit.cost < best.cost ? fit : best;
        }
        List<Part> parts = new ArrayList<>();
        for (List<Summary> group : best.groups()) {
            if (!group.isEmpty()) {
                parts.add(Summary.joined(group, true));
            }
        }
        return parts;
    }
}
