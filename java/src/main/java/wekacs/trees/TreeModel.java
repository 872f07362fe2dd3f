package wekacs.trees;

import java.io.Serializable;

/** A trained tree or forest. It is immutable and does not keep its training table alive. */
public interface TreeModel extends Serializable {
  /**
   * Returns the class probabilities of some rows, row after row.
   *
   * @param table the training table, or another with the same header
   * @param rows row numbers in that table, in any order
   */
  double[] probabilities(ColumnStore table, int[] rows);

  /** Returns the class probabilities of one row, given as by {@code Instance.toDoubleArray()}. */
  double[] probabilities(double[] values);
}
