package moa.scl.source;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.List;

/** The rows of a run. Its position is the number of rows that it has handed out. */
public interface Source {
    /** Classes and nominal values may be added to the header while rows are read. */
    InstancesHeader header();

    /** The next row, or null at the end. */
    Row next();

    /** The concepts known so far. The list only grows, and holds a concept before its rows come. */
    List<Concept> concepts();
}
