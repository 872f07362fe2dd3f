package weka.filters.supervised.instance;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Random;
import weka.core.Instances;
import weka.core.Option;
import weka.core.TechnicalInformation;
import wekacs.plugin.Citations;
import wekacs.plugin.CostFilter;
import wekacs.plugin.CostOptions;
import wekacs.plugin.Costs;
import wekacs.plugin.Numbers;
import wekacs.plugin.Rows;

/**
 * The instances that CostRatioUndersampling trains on.
 *
 * <p>Not Randomizable, because FilteredClassifier would then replace the user's seed.
 */
public class CostRatioSubsample extends CostFilter {
  private static final long serialVersionUID = 1L;

  private int seed = 1;

  public CostRatioSubsample() {
    super(false);
  }

  @Override
  protected String summary() {
    return "Keeps all instances of the costliest class and a random share of each other class, in"
        + " their order. At a cost ratio of 10, a tenth of the negatives is kept.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citations.seliya2011();
  }

  @Override
  protected Instances apply(Instances data, Costs costs) {
    return Rows.undersampled(data, costs, new Random(seed));
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(new Option("\t" + seedTipText() + "\n\t(default 1)", "S", 1, "-S <num>"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    seed = Numbers.option("S", options, 1);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>();
    Collections.addAll(options, "-S", Integer.toString(seed));
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }

  public int getSeed() {
    return seed;
  }

  public void setSeed(int seed) {
    this.seed = seed;
  }

  public String seedTipText() {
    return "The seed for choosing the instances to keep.";
  }

  public boolean getBalance() {
    return costOptions.getBalance();
  }

  public void setBalance(boolean balance) {
    costOptions.setBalance(balance);
  }

  public String balanceTipText() {
    return CostOptions.BALANCE_TIP;
  }

  public static void main(String[] arguments) {
    runFilter(new CostRatioSubsample(), arguments);
  }
}
