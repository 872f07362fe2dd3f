package wekacs.trees;

/**
 * Sorts rows by one predictor and leaves tied rows exactly where {@code Instances.sort} leaves
 * them, since that order decides how sums of fractional weights round.
 *
 * <p>Weka's sort is a quicksort with a median-of-three pivot, whose two cursors stop at values
 * equal to the pivot. This one makes the same exchanges, but lists the cursors' stops first,
 * without branching, and looks up what becomes of a short range of equal values.
 */
final class RowSorter {
  private static final int LONGEST_TABULATED = 128;

  /** For each length, the old place of each entry after "sorting" that many equal values. */
  private static final byte[][] TIED_ORDER = tabulateTies();

  private static final long PAYLOAD = 0xFFFFFFFFL;

  private final int[] cells;

  /** A bin in the high half, an item in the low half. */
  private long[] entries = new long[0];

  private int[] leftStops;
  private int[] rightStops;
  private final long[] spare = new long[LONGEST_TABULATED];

  RowSorter(Bins bins) {
    cells = bins.cells;
  }

  /** Sorts {@code items} in place; item i's pattern starts at {@code offset[i]} in the cells. */
  void sort(int[] items, int[] offset, int predictor) {
    if (entries.length < items.length) {
      entries = new long[items.length];
      leftStops = new int[items.length];
      rightStops = new int[items.length];
    }
    for (int i = 0; i < items.length; i++) {
      entries[i] = (long) cells[offset[items[i]] + predictor] << 32 | items[i];
    }
    sort(0, items.length - 1);
    for (int i = 0; i < items.length; i++) {
      items[i] = (int) entries[i];
    }
  }

  private void sort(int first, int last) {
    long[] a = entries;
    while (last - first > 2) {
      int centre = (first + last) >>> 1;
      order(a, first, centre);
      order(a, first, last);
      order(a, centre, last);
      if ((a[first] ^ a[last]) >>> 32 == 0 && allTied(first, last)) {
        shuffleTies(first, last);
        return;
      }
      swap(a, centre, last - 1);
      int pivot = partition(first, last - 1);
      // Recursing into the shorter side keeps the depth logarithmic.
      if (pivot - first < last - pivot) {
        sort(first, pivot - 1);
        first = pivot + 1;
      } else {
        sort(pivot + 1, last);
        last = pivot - 1;
      }
    }
    if (last > first) {
      order(a, first, first + 1);
      order(a, first, last);
      order(a, first + 1, last);
    }
  }

  /** Partitions the entries between {@code first} and the pivot; returns the pivot's new place. */
  private int partition(int first, int pivot) {
    long[] a = entries;
    int[] lefts = leftStops;
    int[] rights = rightStops;
    long belowPivot = (a[pivot] & ~PAYLOAD) - 1;
    long abovePivot = (a[pivot] | PAYLOAD) + 1;
    int leftCount = 0;
    int rightCount = 1;
    rights[0] = first;
    for (int i = first + 1; i < pivot; i++) {
      lefts[leftCount] = i;
      rights[rightCount] = i;
      leftCount += (int) ((belowPivot - a[i]) >>> 63);
      rightCount += (int) ((a[i] - abovePivot) >>> 63);
    }
    lefts[leftCount] = pivot;
    int lastExchanged = pivot;
    int next = 0;
    while (lefts[next] < rights[--rightCount]) {
      lastExchanged = rights[rightCount];
      swap(a, lefts[next++], lastExchanged);
    }
    int place = Math.min(lefts[next], lastExchanged);
    swap(a, place, pivot);
    return place;
  }

  private boolean allTied(int first, int last) {
    long tied = entries[first];
    for (int i = first + 1; i < last; i++) {
      if ((entries[i] ^ tied) >>> 32 != 0) {
        return false;
      }
    }
    return true;
  }

  private void shuffleTies(int first, int last) {
    int length = last - first + 1;
    if (length > LONGEST_TABULATED) {
      int pivot = partitionTies(entries, first, last);
      shuffleTies(first, pivot - 1);
      shuffleTies(pivot + 1, last);
      return;
    }
    byte[] from = TIED_ORDER[length];
    System.arraycopy(entries, first, spare, 0, length);
    for (int i = 0; i < from.length; i++) {
      entries[first + i] = spare[from[i]];
    }
  }

  /** One step of the quicksort on four or more equal values: both cursors stop everywhere. */
  private static int partitionTies(long[] a, int first, int last) {
    swap(a, (first + last) >>> 1, last - 1);
    int left = first + 1;
    for (int right = last - 2; left < right; left++, right--) {
      swap(a, left, right);
    }
    swap(a, left, last - 1);
    return left;
  }

  private static byte[][] tabulateTies() {
    byte[][] orders = new byte[LONGEST_TABULATED + 1][];
    for (int length = 0; length < orders.length; length++) {
      long[] places = new long[length];
      byte[] order = new byte[length];
      for (int i = 0; i < length; i++) {
        places[i] = i;
        order[i] = (byte) i;
      }
      if (length > 3) {
        int pivot = partitionTies(places, 0, length - 1);
        order[pivot] = (byte) places[pivot];
        for (int i = 0; i < pivot; i++) {
          order[i] = (byte) places[orders[pivot][i]];
        }
        for (int i = pivot + 1; i < length; i++) {
          order[i] = (byte) places[pivot + 1 + orders[length - pivot - 1][i - pivot - 1]];
        }
      }
      orders[length] = order;
    }
    return orders;
  }

  /** Exchanges two entries if the first has the higher bin. */
  private static void order(long[] a, int i, int j) {
    long x = a[i];
    long y = a[j];
    long difference = (x ^ y) & (((y | PAYLOAD) - x) >> 63);
    a[i] = x ^ difference;
    a[j] = y ^ difference;
  }

  private static void swap(long[] a, int i, int j) {
    long x = a[i];
    a[i] = a[j];
    a[j] = x;
  }
}
