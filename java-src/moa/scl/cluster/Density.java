package moa.scl.cluster;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import moa.cluster.CFCluster;
import moa.cluster.Cluster;
import moa.cluster.Clustering;
import moa.clusterers.AbstractClusterer;
import moa.clusterers.clustree.ClusKernel;
import moa.clusterers.denstream.WithDBSCAN;
import moa.clusterers.macro.NonConvexCluster;
import moa.clusterers.macro.dbscan.DBScan;
import moa.clusterers.scl.DenStream;

/**
 * DenStream's offline step. MOA's DBSCAN has the micro-clusters fade their centres anew for every pair, so
 * here it is given the bare centres.
 */
final class Density {
    private Density() {}

    /** Not for a user's subclass, which may have an offline step of its own. */
    static boolean suits(AbstractClusterer clusterer) {
        return clusterer instanceof DenStream || clusterer.getClass() == WithDBSCAN.class;
    }

    /** The micro-clusters of each cluster, as in the clusterer's own result. */
    static List<List<Cluster>> groups(WithDBSCAN clusterer) {
        Clustering centres = new Clustering();
        Map<Cluster, Cluster> owners = new IdentityHashMap<>();
        for (Cluster micro : clusterer.getMicroClusteringResult().getClustering()) {
            double[] centre = micro.getCenter();
            Cluster point = new ClusKernel(centre, centre.length);
            centres.add(point);
            owners.put(point, micro);
        }
        double reach = clusterer.offlineOption.getValue() * Fields.<Double>get(clusterer, "epsilon");
        DBScan scan = new DBScan(centres, reach, Fields.<Integer>get(clusterer, "minPoints"));
        List<List<Cluster>> groups = new ArrayList<>();
        for (Cluster whole : scan.getClustering(centres).getClustering()) {
            List<Cluster> members = new ArrayList<>();
            for (CFCluster point : ((NonConvexCluster) whole).getMicroClusters()) {
                members.add(owners.get(point));
            }
            groups.add(members);
        }
        return groups;
    }
}
