package weka.classifiers.meta;

import java.util.Random;
import weka.core.Instances;
import weka.core.TechnicalInformation;
import weka.core.WeightedInstancesHandler;
import wekacs.plugin.Citations;
import wekacs.plugin.CostOptions;
import wekacs.plugin.Costs;
import wekacs.plugin.Rows;
import wekacs.plugin.SingleModelClassifier;

/** Random undersampling (RUS) of the cheaper classes, by the ratio of the costs. */
public class CostRatioUndersampling extends SingleModelClassifier {
  private static final long serialVersionUID = 1L;

  public CostRatioUndersampling() {
    super(false);
  }

  @Override
  protected String summary() {
    return "Trains the base learner on all instances of the costliest class and a random share of"
        + " each other class. At a cost ratio of 10, a tenth of the negatives is kept.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citations.seliya2011();
  }

  @Override
  protected void train(Instances data, Costs costs) throws Exception {
    Random random = new Random(getSeed());
    Instances kept = Rows.undersampled(data, costs, random);
    if (!(m_Classifier instanceof WeightedInstancesHandler)
        && !kept.allInstanceWeightsIdentical()) {
      kept = kept.resampleWithWeights(random);
    }
    m_Classifier.buildClassifier(kept);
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
    runClassifier(new CostRatioUndersampling(), arguments);
  }
}
