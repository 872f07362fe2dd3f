package wekacs.plugin;

import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import weka.classifiers.Classifier;
import weka.classifiers.CostMatrix;
import weka.classifiers.RandomizableSingleClassifierEnhancer;
import weka.classifiers.trees.J48;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.TechnicalInformationHandler;
import weka.core.WeightedInstancesHandler;

/** A meta-classifier that trains its base learner under misclassification costs. */
public abstract class CostClassifier extends RandomizableSingleClassifierEnhancer
    implements WeightedInstancesHandler, TechnicalInformationHandler {
  private static final long serialVersionUID = 1L;

  protected final CostOptions costOptions;

  /** Null until there is a model. */
  private Instances header;

  private Costs costs;

  protected CostClassifier(boolean alwaysBalanced) {
    costOptions = new CostOptions(alwaysBalanced);
    m_Classifier = new J48();
  }

  /** What the technique does, for the GUI. */
  protected abstract String summary();

  /** Trains on a private copy of the rows that have a class. */
  protected abstract void train(Instances data, Costs costs) throws Exception;

  protected abstract void adopt(Classifier[] models, double[] votes);

  protected abstract double[] predict(Instance row, Costs costs) throws Exception;

  protected abstract String describeModel();

  @Override
  public void buildClassifier(Instances data) throws Exception {
    header = null;
    getCapabilities().testWithFail(data);
    Instances labelled = Rows.labelled(data);
    costs = costOptions.resolve(labelled);
    train(labelled, costs);
    header = labelled.stringFreeStructure();
  }

  /**
   * Becomes the model that training would give, from parts that were fitted elsewhere.
   *
   * @param structure the attributes of the training data, with the class set
   * @param trainingCosts the cost matrix as used in training, so after any balancing
   * @param models the fitted base classifiers
   * @param votes for a booster, the vote of each model
   */
  public void assemble(
      Instances structure, double[][] trainingCosts, Classifier[] models, double[] votes) {
    costs = new Costs(trainingCosts);
    adopt(models, votes);
    header = structure.stringFreeStructure();
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    if (header == null) {
      throw new IllegalStateException("No model built yet.");
    }
    return predict(row, costs);
  }

  @Override
  public String toString() {
    String name = getClass().getSimpleName();
    if (header == null) {
      return name + ": No model built yet.";
    }
    return name + "\n\n" + costs.describe(header.classAttribute()) + "\n" + describeModel();
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities result = super.getCapabilities();
    boolean manyClasses = result.handles(Capability.NOMINAL_CLASS);
    boolean twoClasses = result.handles(Capability.BINARY_CLASS);
    result.disableAllClasses();
    result.disableAllClassDependencies();
    if (twoClasses) {
      result.enable(manyClasses ? Capability.NOMINAL_CLASS : Capability.BINARY_CLASS);
    }
    result.enable(Capability.MISSING_CLASS_VALUES);
    return result;
  }

  @Override
  protected String defaultClassifierString() {
    return J48.class.getName();
  }

  public String globalInfo() {
    return summary() + "\n\nFor more information, see:\n\n" + getTechnicalInformation();
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = costOptions.list();
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    costOptions.set(options);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = costOptions.get();
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }

  public double getCostRatio() {
    return costOptions.ratio;
  }

  public void setCostRatio(double ratio) {
    costOptions.ratio = ratio;
  }

  public String costRatioTipText() {
    return CostOptions.RATIO_TIP;
  }

  public String getPositiveLabel() {
    return costOptions.positive;
  }

  public void setPositiveLabel(String label) {
    costOptions.positive = label;
  }

  public String positiveLabelTipText() {
    return CostOptions.POSITIVE_TIP;
  }

  public CostMatrix getCostMatrix() {
    return costOptions.matrix;
  }

  public void setCostMatrix(CostMatrix matrix) {
    costOptions.matrix = matrix;
  }

  public String costMatrixTipText() {
    return CostOptions.MATRIX_TIP;
  }
}
