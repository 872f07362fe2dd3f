package wekacs.plugin;

import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import weka.classifiers.CostMatrix;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instances;
import weka.core.Option;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import weka.filters.SimpleBatchFilter;
import weka.filters.SupervisedFilter;

/** A filter that puts costs into its first batch. Later batches are test data and pass as is. */
public abstract class CostFilter extends SimpleBatchFilter
    implements SupervisedFilter, WeightedInstancesHandler, TechnicalInformationHandler {
  private static final long serialVersionUID = 1L;

  protected final CostOptions costOptions;

  protected CostFilter(boolean alwaysBalanced) {
    costOptions = new CostOptions(alwaysBalanced);
  }

  /** What the technique does, for the GUI. */
  protected abstract String summary();

  protected abstract Instances apply(Instances data, Costs costs);

  @Override
  protected Instances process(Instances data) {
    if (isFirstBatchDone()) {
      return data;
    }
    Instances labelled = Rows.labelled(data);
    return apply(labelled, costOptions.resolve(labelled));
  }

  @Override
  protected Instances determineOutputFormat(Instances format) {
    return new Instances(format, 0);
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities result = super.getCapabilities();
    result.disableAll();
    result.enableAllAttributes();
    result.enable(Capability.MISSING_VALUES);
    result.enable(Capability.NOMINAL_CLASS);
    result.enable(Capability.MISSING_CLASS_VALUES);
    return result;
  }

  @Override
  public String globalInfo() {
    return summary()
        + " Only the first batch is changed, and its instances with a missing class are dropped."
        + "\n\nFor more information, see:\n\n"
        + getTechnicalInformation();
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
    Utils.checkForRemainingOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = costOptions.get();
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }

  // Repeated from CostClassifier: before Java 21, the GUI does not see default methods.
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
