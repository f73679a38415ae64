package moa.scl.space;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** A sample of all items so far, by weight and regardless of age (Efraimidis and Spirakis, 2006). */
public final class Reservoir<T extends Serializable> implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final class Entry<T extends Serializable> implements Serializable, Comparable<Entry<T>> {
        private static final long serialVersionUID = 1L;

        T item;
        double key;

        @Override
        public int compareTo(Entry<T> other) {
            return Double.compare(key, other.key);
        }
    }

    private final PriorityQueue<Entry<T>> entries = new PriorityQueue<>();
    private final int capacity;

    public Reservoir(int capacity) {
        this.capacity = capacity;
    }

    /** @return whether the item was taken */
    public boolean offer(T item, double weight, Random random) {
        Entry<T> entry = new Entry<>();
        entry.item = item;
        entry.key = Math.log(random.nextDouble()) / weight;
        if (entries.size() == capacity) {
            if (entry.key <= entries.element().key) {
                return false;
            }
            entries.remove();
        }
        return entries.add(entry);
    }

    /** The item that the next one to be taken will replace; null while there is room. */
    public T nextToGo() {
        return entries.size() == capacity ? entries.element().item : null;
    }

    public int size() {
        return entries.size();
    }

    /** In an order that has nothing to do with their arrival. */
    public List<T> items() {
        List<T> items = new ArrayList<>(entries.size());
        entries.forEach(entry -> items.add(entry.item));
        return items;
    }
}
