package weka.filters.supervised.instance;

import weka.filters.AbstractFilterTest;
import weka.filters.Filter;

public class ClassBalancedWeightsTest extends AbstractFilterTest {
  public ClassBalancedWeightsTest(String name) {
    super(name);
  }

  @Override
  protected void setUp() throws Exception {
    super.setUp();
    m_Instances.setClassIndex(1);
  }

  @Override
  public Filter getFilter() {
    return new ClassBalancedWeights();
  }
}
