package wekacs.plugin;

import java.util.stream.IntStream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Capabilities;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformationHandler;
import weka.core.WeightedInstancesHandler;
import wekacs.trees.ColumnStore;
import wekacs.trees.TreeModel;

/** A fast trainer as a Weka classifier. Data that it does not cover goes to the stock learner. */
public abstract class FastTreeClassifier extends AbstractClassifier
    implements WeightedInstancesHandler, TechnicalInformationHandler {
  private static final long serialVersionUID = 1L;

  private TreeModel fastModel;

  @SuppressWarnings("serial") // Weka's classifiers are serializable; their interface is not.
  private Classifier stockModel;

  /** The Weka learner whose results this one gives, with the same settings. */
  protected abstract AbstractClassifier stockLearner();

  protected abstract boolean supports(ColumnStore columns);

  protected abstract TreeModel fit(ColumnStore columns, int[] rows, int[] labels, double[] weights)
      throws Exception;

  @Override
  public void buildClassifier(Instances data) throws Exception {
    fastModel = null;
    stockModel = null;
    getCapabilities().testWithFail(data);
    ColumnStore columns = isPlain(data) ? ColumnStore.of(data) : null;
    if (columns != null && supports(columns)) {
      int[] rows = IntStream.range(0, data.numInstances()).toArray();
      fastModel = fit(columns, rows, Rows.labels(data), Rows.weights(data));
    } else {
      AbstractClassifier learner = stockLearner();
      learner.setDoNotCheckCapabilities(getDoNotCheckCapabilities());
      learner.buildClassifier(data);
      stockModel = learner;
    }
  }

  /** Takes a model that the fast trainer fitted elsewhere. */
  public void assemble(TreeModel model) {
    fastModel = model;
    stockModel = null;
  }

  /** What the trainers leave to their caller to rule out. */
  private static boolean isPlain(Instances data) {
    double total = data.sumOfWeights();
    return data.classAttribute().isNominal()
        && total > 0
        && Double.isFinite(total)
        && data.stream()
            .allMatch(
                row -> row instanceof DenseInstance && !row.classIsMissing() && row.weight() >= 0);
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    if (fastModel != null) {
      return fastModel.probabilities(row.toDoubleArray());
    }
    if (stockModel == null) {
      throw new IllegalStateException("No model built yet.");
    }
    return stockModel.distributionForInstance(row);
  }

  @Override
  public String toString() {
    if (fastModel != null) {
      return fastModel.toString();
    }
    return stockModel != null
        ? stockModel.toString()
        : getClass().getSimpleName() + ": No model built yet.";
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities result = stockLearner().getCapabilities();
    result.setOwner(this);
    return result;
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return ((TechnicalInformationHandler) stockLearner()).getTechnicalInformation();
  }

  public String globalInfo() {
    return "Gives the same predictions as "
        + stockLearner().getClass().getName()
        + " with its default settings, but trains faster. Sparse data and data with missing class"
        + " values is handed to that class.\n\nFor more information, see:\n\n"
        + getTechnicalInformation();
  }
}
