package moa.scl.source;

import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.ArrayList;
import java.util.List;

/** The rows of a run. Its position is the number of rows that it has handed out. */
public interface Source extends AutoCloseable {
    /** The same object, until rows are read that bring new classes or nominal values. */
    InstancesHeader header();

    /** The next row, or null at the end. */
    Row next();

    /** The next rows: so many, or as many as are left. */
    default List<Row> take(int count) {
        List<Row> rows = new ArrayList<>();
        for (Row row; rows.size() < count && (row = next()) != null; ) {
            rows.add(row);
        }
        return rows;
    }

    /** How many rows there are in all, or -1 if that is not known. */
    long length();

    /** The concepts known so far. The list only grows, and holds a concept before its rows come. */
    List<Concept> concepts();

    @Override
    default void close() {}
}
