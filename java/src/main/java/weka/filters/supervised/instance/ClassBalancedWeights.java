package weka.filters.supervised.instance;

import weka.core.Instances;
import weka.core.TechnicalInformation;
import wekacs.plugin.Citations;
import wekacs.plugin.CostFilter;
import wekacs.plugin.Costs;
import wekacs.plugin.Rows;

/** The weights that ClassBalancedWeighting trains with. */
public class ClassBalancedWeights extends CostFilter {
  private static final long serialVersionUID = 1L;

  public ClassBalancedWeights() {
    super(true);
  }

  @Override
  protected String summary() {
    return "Weights the instances so that each class's total weight is in proportion to its cost,"
        + " whatever its size. The sum of all weights stays the same.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citations.liu2006();
  }

  @Override
  protected Instances apply(Instances data, Costs costs) {
    return Rows.weighted(data, costs);
  }

  public static void main(String[] arguments) {
    runFilter(new ClassBalancedWeights(), arguments);
  }
}
