package weka.classifiers.trees;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import weka.classifiers.AbstractClassifier;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Randomizable;
import wekacs.plugin.FastTreeClassifier;
import wekacs.plugin.Numbers;
import wekacs.trees.ColumnStore;
import wekacs.trees.ForestTrainer;
import wekacs.trees.TreeModel;

/** RandomForest with its default settings, trained faster. */
public class RandomForestFast extends FastTreeClassifier implements Randomizable {
  private static final long serialVersionUID = 1L;
  private static final int DEFAULT_TREES = 100;

  private int trees = DEFAULT_TREES;
  private int seed = 1;

  @Override
  public void buildClassifier(Instances data) throws Exception {
    if (trees < 1) {
      throw new IllegalArgumentException(
          "The number of trees must be at least 1, not " + trees + ".");
    }
    super.buildClassifier(data);
  }

  @Override
  protected AbstractClassifier stockLearner() {
    RandomForest forest = new RandomForest();
    forest.setNumIterations(trees);
    forest.setSeed(seed);
    return forest;
  }

  @Override
  protected boolean supports(ColumnStore columns) {
    return ForestTrainer.supports(columns);
  }

  @Override
  protected TreeModel fit(ColumnStore columns, int[] rows, int[] labels, double[] weights)
      throws Exception {
    return ForestTrainer.fit(columns, rows, labels, weights, trees, seed);
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(
        new Option("\t" + numIterationsTipText() + "\n\t(default 100)", "I", 1, "-I <num>"));
    options.add(new Option("\t" + seedTipText() + "\n\t(default 1)", "S", 1, "-S <num>"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    trees = Numbers.option("I", options, DEFAULT_TREES);
    seed = Numbers.option("S", options, 1);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>();
    Collections.addAll(options, "-I", Integer.toString(trees), "-S", Integer.toString(seed));
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }

  public int getNumIterations() {
    return trees;
  }

  public void setNumIterations(int trees) {
    this.trees = trees;
  }

  public String numIterationsTipText() {
    return "The number of trees.";
  }

  @Override
  public int getSeed() {
    return seed;
  }

  @Override
  public void setSeed(int seed) {
    this.seed = seed;
  }

  public String seedTipText() {
    return "The seed for the bags and the choice of attributes.";
  }

  public static void main(String[] arguments) {
    runClassifier(new RandomForestFast(), arguments);
  }
}
